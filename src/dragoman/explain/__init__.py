"""What a model attended to in one sentence, as a page, a figure or a drawing in the terminal."""
