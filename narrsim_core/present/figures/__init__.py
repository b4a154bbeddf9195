"""Result in, figure or HTML out. Users' text is escaped here."""
