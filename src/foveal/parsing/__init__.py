"""A generative left-to-right parser: trees, and each word's surprisal and ambiguity."""

from foveal.parsing.parser import Parser, parse, parse_many
from foveal.parsing.results import Parse, Token
from foveal.parsing.trees import Tree

__all__ = ["Parse", "Parser", "Token", "Tree", "parse", "parse_many"]
