"""Pools of workers that each hold a copy of one engine. The results are those of working on one core."""
