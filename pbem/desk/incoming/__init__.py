"""From the mailbox to stored orders and their receipts."""
