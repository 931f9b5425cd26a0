package datasets

import "testing"

func TestNamesOfComputers(t *testing.T) {
	for _, c := range []struct {
		name, level    string
		computer, kept bool
	}{
		{"level:3", "3", true, true},
		{"Level 10", "10", true, true},
		{"level:4,vary=true", "4", true, true},
		{"Computer", "", true, true},
		{"AI", "", true, true},
		{"CPU (level 2)", "", true, true},
		{"bot7", "", true, true},
		{"mcts:iterations=100", "", true, true},
		{"alphabeta:weights=/home/ann/w.json", "", true, false},
		{"level 3,Ann Lee", "3", true, false},
		{"Ai", "", false, false},
		{"Botha", "", false, false},
		{"Random Bob", "", false, false},
		{"White", "", false, true},
	} {
		if computer, level, kept := NamesComputer(c.name), LevelNamed(c.name), keepsName(c.name); computer != c.computer || level != c.level || kept != c.kept {
			t.Errorf("%+v: got computer %v, level %q, kept %v", c, computer, level, kept)
		}
	}
}

func keepsName(name string) bool {
	a := newAnonymizer(Anonymity{})
	a.add(name)
	return a.name(name) == name
}
