"""Training the readability models: data, network, losses, calibration and the card."""
