"""Grounds the races' puzzle files for the peers, with no help from `solve`.

It reads only the part of the language that those files use, and takes them to be valid. Variables are integers or
truths, and no expression may be undefined.
"""
