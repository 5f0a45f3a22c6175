"""What a campaign is made of: its blocks, tables, orders and events."""
