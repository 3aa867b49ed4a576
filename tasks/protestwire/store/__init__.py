"""All that runs SQL, and the server that it runs on."""
