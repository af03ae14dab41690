"""The features and the network of Mathias et al. (2018), for rating with a reader's gaze."""
