#!/bin/sh
# Fits the bot's weights and tests them; see docs/tuning.md. It writes to the current folder, and ends with the SPRT's exit status.
# Arguments: the games to learn from (1000), the most pieces in a position to learn from (8), and the most games of the test (20000).
set -e
games=${1:-1000} pieces=${2:-8} test_games=${3:-20000}

alquerque selfplay bot.toml bot.toml --games "$games" --out games
alquerque tables build --pieces "$pieces"
alquerque positions games --quiet --chosen --max-pieces "$pieces" --values --held-out --out positions.jsonl --force
node count.js positions.jsonl > features.csv
alquerque fit --table features.csv --target value --features material,advance,home,stranded,crossing,edge,mobility,support \
  --group opening --unit material=100 --out weights.json --force --report fit
alquerque match fitted.toml bot.toml --sprt 0,10 --seed 2 --games "$test_games"
