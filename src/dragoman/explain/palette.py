"""The colours of a heat map. Lightness alone carries the weight, so no reader needs to tell hues apart."""

ON_LIGHT = ("#f5f8fb", "#bfe3e6", "#5fb8cc", "#2379b0", "#1a4385", "#101f4d")
ON_DARK = ("#171e29", "#1b3a63", "#1f6ba0", "#36a5bf", "#8fdad6", "#ecfbf1")
LINK = "#f59e0b"  # Amber stands apart from blue in each common kind of colour blindness.
