package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"alquerque/internal/atomicfile"
	"alquerque/internal/progress"
)

// mergeWidth is how many datasets are read at once. Each costs a part's memory.
const mergeWidth = 8

// Merge joins all shards of a run into a new dataset in dir, which holds the
// games of an undivided run. It names shards that are missing, repeated,
// unfinished or from another run.
func Merge(ctx context.Context, shardDirs []string, dir string, report progress.Func) (games int, err error) {
	var shards Set
	for _, shardDir := range shardDirs {
		shard, err := Open(shardDir)
		if err != nil {
			return 0, err
		}
		shards = append(shards, shard)
	}
	if err := checkShards(shards); err != nil {
		return 0, err
	}
	settings, total := shards[0].Settings, shards[0].runGames
	settings.Shard = Shard{}
	err = Create(dir, settings, func(yield func(*Game, error) bool) {
		scratch := filepath.Join(dir, stagingName+"-merge")
		defer atomicfile.RemoveAll(scratch)
		for g, err := range mergeInPasses(ctx, shards, scratch) {
			if err == nil && g.ID != int64(games) {
				err = fmt.Errorf("the shards hold game %d where game %d belongs", g.ID, games)
			}
			if !yield(g, err) {
				return
			}
			games++
			report.Report("merging", int64(games), total)
		}
	})
	return games, err
}

func checkShards(shards Set) error {
	if len(shards) == 0 {
		return errors.New("no shard is named")
	}
	for _, d := range shards {
		if d.Settings.Shard.Count == 0 {
			return fmt.Errorf("%s is not a shard: only the datasets of selfplay --shard are merged (fit and report take several datasets as they are)", d.Dir)
		}
	}
	var faults []string
	first, holders := shards[0], map[Shard]string{}
	for _, d := range shards {
		shard := d.Settings.Shard
		if fault := d.mismatch(first); fault != "" {
			faults = append(faults, fault)
		}
		if other, repeated := holders[shard]; repeated {
			faults = append(faults, fmt.Sprintf("shard %v is repeated: %s and %s", shard, other, d.Dir))
		}
		holders[shard] = d.Dir
	}
	if missing := missingShards(holders, first.Settings.Shard.Count); missing != "" {
		faults = append(faults, missing)
	}
	if faults != nil {
		return fmt.Errorf("the shards do not make up one run:\n  %s", strings.Join(faults, "\n  "))
	}
	return nil
}

// mismatch says why d is not a whole shard of the same run as first.
func (d *Dataset) mismatch(first *Dataset) string {
	shard, theirs := d.Settings.Shard, first.Settings
	theirs.Shard = shard
	switch differences := d.Settings.differences(theirs); {
	case shard.Count != first.Settings.Shard.Count:
		return fmt.Sprintf("%s does not match %s: it is shard %v, not one of %d", d.Dir, first.Dir, shard, first.Settings.Shard.Count)
	case differences != "":
		return fmt.Sprintf("%s does not match %s: there %s", d.Dir, first.Dir, differences)
	case d.runGames != first.runGames:
		return fmt.Sprintf("%s does not match %s: it is from a run of %d games, not %d", d.Dir, first.Dir, d.runGames, first.runGames)
	case int64(d.Len()) != shard.Len(d.runGames):
		return fmt.Sprintf("%s (shard %v) is unfinished: it has %d of its %d games; run its command again", d.Dir, shard, d.Len(), shard.Len(d.runGames))
	}
	return ""
}

func missingShards(holders map[Shard]string, count int) string {
	const longest = 20
	var missing []string
	for index := 1; index <= count; index++ {
		if _, found := holders[Shard{index, count}]; !found {
			missing = append(missing, Shard{index, count}.String())
		}
	}
	switch n := len(missing); {
	case n == 0:
		return ""
	case n == 1:
		return fmt.Sprintf("shard %s is missing", missing[0])
	case n > longest:
		return fmt.Sprintf("shards %s and %d more are missing", strings.Join(missing[:longest], ", "), n-longest)
	}
	return fmt.Sprintf("shards %s are missing", strings.Join(missing, ", "))
}

// mergeInPasses keeps memory bounded however many shards there are, by first
// joining groups of them under scratch.
func mergeInPasses(ctx context.Context, shards Set, scratch string) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		queue := slices.DeleteFunc(slices.Clone(shards), func(d *Dataset) bool { return d.Len() == 0 })
		err := atomicfile.RemoveAll(scratch)
		for n := 0; err == nil && len(queue) > mergeWidth; n++ {
			var joined *Dataset
			dir := filepath.Join(scratch, strconv.Itoa(n))
			if err = fill(dir, Settings{}, interleave(ctx, queue[:mergeWidth])); err == nil {
				joined, err = Open(dir)
			}
			queue = append(queue[mergeWidth:], joined)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		interleave(ctx, queue)(yield)
	}
}

// interleave yields the games of a few datasets, none of them empty, in id order.
func interleave(ctx context.Context, set Set) iter.Seq2[*Game, error] {
	type cursor struct {
		game *Game
		next func() (*Game, error, bool)
	}
	return func(yield func(*Game, error) bool) {
		var cursors []*cursor
		for _, d := range set {
			next, stop := iter.Pull2(d.Games())
			defer stop()
			cursors = append(cursors, &cursor{&Game{ID: -1}, next})
		}
		for len(cursors) > 0 {
			least := slices.MinFunc(cursors, func(a, b *cursor) int { return cmp.Compare(a.game.ID, b.game.ID) })
			if least.game.ID >= 0 && !yield(least.game, nil) {
				return
			}
			g, err, more := least.next()
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(nil, err)
				return
			}
			least.game = g
			if !more {
				cursors = slices.DeleteFunc(cursors, func(c *cursor) bool { return c == least })
			}
		}
	}
}
