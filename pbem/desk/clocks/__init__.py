"""Deadlines, holds and reminders."""
