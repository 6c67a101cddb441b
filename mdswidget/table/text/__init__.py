"""What text can stand for: numbers, dates, levels in an order, or plain labels."""
