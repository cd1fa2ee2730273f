extends Node
# Stands for an autoload of the game's own.
