"""What the games with facing and formations share: their orders, verbs, marches, chain of command and victory."""
