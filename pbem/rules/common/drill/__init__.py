"""What the games with facing and formations share: their orders, their verbs, and the rules of obeying."""
