package bot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"alquerque/game"
)

// kind is a family of bots. Each built-in one has a file, which registers it.
type kind struct {
	name string
	// version is empty for a built-in kind, and only for one.
	version string
	help    string
	keys    []Key
	// start makes a player from a checked spec.
	start func(Spec, game.Rules) (Player, error)
	// check, unless nil, refuses a spec whose keys do not fit together.
	check func(Spec) error
	// seeded, unless nil, reports whether the bot's play depends on the game's seed.
	seeded func(Spec) bool
	// files, unless nil, returns a hash of the files that make up the bot.
	files func(Spec) string
	// folderKey, unless empty, is a key that defaults to a bot file's own folder.
	folderKey string
}

var kinds = map[string]*kind{}

func register(k kind) {
	k.keys = append(k.keys, nameKey)
	kinds[k.name] = &k
}

// kindNames lists the built-in kinds, and then those of a user's own bots.
func kindNames(own ...Spec) []string {
	names := slices.Sorted(maps.Keys(kinds))
	for _, spec := range own {
		names = append(names, spec.Kind())
	}
	return names
}

// fullName is the kind as a spec or a bot file writes it.
func (k *kind) fullName() string {
	if k.version == "" {
		return k.name
	}
	return k.name + "@" + k.version
}

// kindNamed reads a full name, or that of a user's own kind without its version.
func kindNamed(text string, own ...Spec) (*kind, error) {
	name, version, hasVersion := strings.Cut(strings.TrimSpace(text), "@")
	name = strings.ToLower(name)
	var otherVersion *kind
	for _, spec := range own {
		if k := spec.kind; k != nil && k.version != "" && k.name == name {
			if !hasVersion || k.version == version {
				return k, nil
			}
			otherVersion = k
		}
	}
	switch k := kinds[name]; {
	case k != nil && !hasVersion:
		return k, nil
	case otherVersion != nil:
		return nil, fmt.Errorf("%.110q is not this program's version, %s: to use it with these settings, leave out the @ and the version",
			text, otherVersion.fullName())
	case k == nil && isName(name) && isVersion(version):
		return nil, fmt.Errorf("%s@%s is a bot that another Go program defines: use it there, or have that program serve it "+
			"(see docs/your-bot.md) and name it ugi:cmd=PROGRAM", name, version)
	}
	return nil, fmt.Errorf("unknown kind of bot %.60q (accepted: %s, or the path of a TOML file)", text, strings.Join(kindNames(own...), ", "))
}

// key finds a key in any case. What follows a prefix keeps its case.
func (k *kind) key(name string) (Key, error) {
	if k == nil {
		return Key{}, errNoBot
	}
	var accepted []string
	for _, key := range k.keys {
		switch n := len(key.Name); {
		case key.prefix && len(name) > n && strings.EqualFold(name[:n], key.Name):
			key.Name += name[n:]
			return key, nil
		case key.prefix:
			accepted = append(accepted, key.Name+"NAME")
		case strings.EqualFold(name, key.Name):
			return key, nil
		default:
			accepted = append(accepted, key.Name)
		}
	}
	return Key{}, fmt.Errorf("%s has no key %.60q (accepted: %s)", k.name, name, strings.Join(accepted, ", "))
}

// Reference describes every kind of bot and its keys, as text for a terminal.
func Reference() string {
	var text strings.Builder
	for _, name := range kindNames() {
		fmt.Fprintf(&text, "%s: %s\n", name, kinds[name].help)
		for _, key := range kinds[name].keys {
			if key.Name == nameKey.Name {
				continue
			}
			if key.prefix {
				key.Name += "NAME"
			}
			if key.Default != "" {
				key.Help += " (default " + key.Default + ")"
			}
			fmt.Fprintf(&text, "  %-12s %s\n", key.Name, key.Help)
		}
		text.WriteByte('\n')
	}
	return text.String()
}
