"""The pages: routes and templates. Their SQL and their rules are in the package."""
