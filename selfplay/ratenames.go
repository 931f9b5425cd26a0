package selfplay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"alquerque/datasets"
)

// seat is a bot as it played in one dataset.
type seat struct {
	datasets.Bot
	dataset          int
	clock, signature string
}

func seatsOf(set datasets.Set) (seats []seat) {
	for i, d := range set {
		for j, b := range d.Settings.Bots {
			s := seat{Bot: b, dataset: i}
			if kind, _, _ := strings.Cut(b.Spec, ":"); kind != "random" { // it does not think
				s.clock = storedClock(d.Settings, j)
				if kind != "ugi" {
					s.signature = d.Settings.Signature
				}
			}
			seats = append(seats, s)
		}
	}
	return seats
}

// version is the seats of one bot under one clock, whatever its names.
type version []seat

func versionsOf(seats []seat) (versions []version) {
	for _, s := range seats {
		differs := func(other seat) bool {
			return !s.Same(other.Bot) || s.clock != other.clock || s.signature != other.signature
		}
		if at := slices.IndexFunc(versions, func(v version) bool { return !slices.ContainsFunc(v, differs) }); at >= 0 {
			versions[at] = append(versions[at], s)
		} else {
			versions = append(versions, version{s})
		}
	}
	return versions
}

func (v version) names() (names []string) {
	for _, s := range v {
		if !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}

// metItself reports whether two of the names are in one dataset. Whoever set them
// against each other wants to see both.
func (v version) metItself(names []string) bool {
	seen := map[int]string{}
	for _, s := range v {
		if slices.Contains(names, s.Name) {
			if other, met := seen[s.dataset]; met && other != s.Name {
				return true
			}
			seen[s.dataset] = s.Name
		}
	}
	return false
}

// label tells v from its namesakes: by its clock if that is all, and else by its first dataset.
func (v version) label(set datasets.Set, namesakes []version) string {
	first := v[0]
	if slices.ContainsFunc(namesakes, func(other version) bool {
		return !first.Same(other[0].Bot) || other[0] != first && other[0].clock == first.clock
	}) {
		return fmt.Sprintf("%s (%s)", first.Name, set[first.dataset].Dir)
	}
	return fmt.Sprintf("%s (%s)", first.Name, cmp.Or(first.clock, "no clock"))
}

// playerNames makes a player of each version of a bot. It returns, for each dataset,
// the new names of its bots, and warnings that say what was done.
func playerNames(set datasets.Set, options RateOptions) (names []map[string]string, warnings []string) {
	versions, bearers := versionsOf(seatsOf(set)), map[string][]version{}
	for _, v := range versions {
		for _, name := range v.names() {
			bearers[name] = append(bearers[name], v)
		}
	}
	var undescribed []string
	for _, d := range set {
		names = append(names, map[string]string{})
		if len(d.Settings.Bots) < 2 {
			undescribed = append(undescribed, d.Dir)
		}
	}
	for _, v := range versions {
		if options.MergeNames {
			break
		}
		own := slices.DeleteFunc(v.names(), func(name string) bool { return len(bearers[name]) > 1 })
		player := v.label(set, bearers[v[0].Name])
		if len(own) > 0 {
			player = own[max(0, slices.Index(own, options.Anchor))]
		}
		for _, s := range v {
			names[s.dataset][s.Name] = player
		}
		apart := v.metItself(own)
		for _, name := range own {
			for _, renamed := range names { // also in imported games
				if renamed[name] = player; apart {
					renamed[name] = name
				}
			}
		}
		if len(own) > 1 && !apart {
			warnings = append(warnings, fmt.Sprintf("%s are one bot, and are rated as %s.", strings.Join(own, " and "), player))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bearers)) {
		if len(bearers[name]) == 1 {
			continue
		}
		var players []string
		for _, v := range bearers[name] {
			first := v[slices.IndexFunc(v, func(s seat) bool { return s.Name == name })]
			players = append(players, names[first.dataset][name])
		}
		treatment := "They are rated apart, as " + strings.Join(players, ", ")
		if options.MergeNames {
			treatment = "They are rated as one, as asked"
		}
		warnings = append(warnings, fmt.Sprintf("%d bots with different settings, files or clocks are named %s. %s.", len(players), name, treatment))
	}
	if len(set) > 1 && len(undescribed) > 0 {
		warnings = append(warnings, fmt.Sprintf("The players of %s are known only by name, so each is taken to be the player of that name "+
			"in the other datasets.", strings.Join(undescribed, ", ")))
	}
	return names, warnings
}
