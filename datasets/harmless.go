package datasets

import (
	"regexp"
	"slices"
	"strings"

	"alquerque/internal/sitelog"
)

// The forms of the values that anonymizing keeps. Numbers are short, so that none is an id.
const (
	countForm  = `\d{1,3}(\.0+)?|true|false|yes|no`
	sideForm   = `black|white|b|w`
	levelForm  = `(level[ :_=-]*)?\d{1,3}(\.0+)?|easy|medium|normal|hard|beginner|intermediate|advanced|expert`
	ratingForm = `-?\d{1,4}(\.\d+)?|\?|-`
	roundForm  = `\d{1,3}(\.\d{1,2})?|\?|-`
	clockForm  = `(\d{1,3}/)?\d{1,4}(\+\d{1,3})?|\?|-`
	yearForm   = `((19|20)\d\d|\?{4})`
	dateForm   = `(` + yearForm + `([-./][\d?]{1,2}){0,2}|(\d\d?[-./]){2}` + yearForm + `)` +
		`([T ]\d\d?:\d\d(:\d\d(\.\d{1,9})?)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)?)?`
)

// harmlessTag says what may stay of a tag. The zero value keeps nothing.
type harmlessTag struct {
	form *regexp.Regexp
	// Any other value is a person's name if person is set, and may be the computer's if level is.
	person, level bool
}

var dateTags = []string{"date", "utc date", "played", "played at", "created at", "timestamp"}

var harmlessTags = func() map[string]harmlessTag {
	tags := map[string]harmlessTag{}
	know := func(form string, names ...string) {
		pattern := whole(form)
		for _, name := range names {
			tags[TagKey(name)] = harmlessTag{pattern, slices.Contains(sitelog.PersonNameTags, name), slices.Contains(sitelog.LevelTags, name)}
		}
	}
	know(sideForm, slices.Concat(sitelog.ComputerSideTags, sitelog.PersonSideTags, sitelog.PersonNameTags)...)
	know(levelForm, slices.Concat(sitelog.LevelTags, []string{"black level", "white level"})...)
	know(countForm, sitelog.HelpTags...)
	know(`[a-z2-7]{12}`, sitelog.BotHash)
	know(`\d{1,3}(\.0+|( \d{1,3})*)`, sitelog.LadderLevel, sitelog.LadderOffers)
	know(`-?\d{1,5}( -?\d{1,5})+`, sitelog.LadderElos)
	know(dateForm, dateTags...)
	know(roundForm, "round")
	know(clockForm, "time control")
	for _, owner := range []string{"", "black", "white", "player", "user", "human"} {
		know(ratingForm, owner+"rating", owner+"elo")
	}
	return tags
}()

func whole(form string) *regexp.Regexp { return regexp.MustCompile(`^(?i:` + form + `)$`) }

var (
	// plainTagName has none of the signs that TagKey passes over and that could spell a name.
	plainTagName = regexp.MustCompile(`^[A-Za-z _.-]+$`)
	placeholder  = regexp.MustCompile(`^(?i:true|false|-|)$|^person-[a-z2-7]{8}$`)
	longNumber   = regexp.MustCompile(`\d{4}`)
	// harmlessSetting is a setting of a built-in bot whose value is no text.
	harmlessSetting = regexp.MustCompile(`^(\d{0,2}|hidden-[a-z2-7]{8}|weights=plain|leaf=(playout|eval)|(` + strings.Join(botKeys, "|") + `)=(\d+(\.\d+)?(ms|s|m)?|true|false))$`)
	botKeys         = strings.Fields(`level depth nodes iterations movetime timeout vary hash memory exact reduction margin noise random
		explore averaging proofs reuse traps book dirichlet temperature`)
)

func harmlessTagNamed(name string) harmlessTag {
	known := harmlessTags[TagKey(name)]
	if known.form != nil && !plainTagName.MatchString(name) {
		return harmlessTag{}
	}
	return known
}
