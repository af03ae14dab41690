"""Files to prose, prose to sentences and words, and facts about words."""
