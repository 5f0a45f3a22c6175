"""Messages in and out, mailboxes and deadlines."""
