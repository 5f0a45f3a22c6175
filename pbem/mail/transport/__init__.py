"""Mailboxes, the outbox and the servers."""
