"""González-Garduño and Søgaard (2018): readability learned together with gaze."""
