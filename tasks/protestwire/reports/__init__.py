"""An evaluation laid out for people: tables, charts and one page of HTML."""
