"""Will this NBA shot go in? Is this film review fresh?"""
