"""Connects other programs: the HTTP API, incoming traces, decision events and the webhook."""
