"""The checking queue, the log of corrections, and what their forms share with an event's page."""
