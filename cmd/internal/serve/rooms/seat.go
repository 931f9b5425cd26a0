package rooms

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alquerque/cmd/internal/board"
	"alquerque/cmd/internal/serve/refusal"
	"alquerque/game"
)

// Mode says who plays in a room.
type Mode string

// The modes.
const (
	AgainstBot Mode = "bot"
	// Shared is two people on one device, whose one token holds both seats.
	Shared Mode = "shared"
	// Linked is a room whose second seat goes to the first visitor who joins.
	Linked Mode = "room"
)

var modes = []Mode{AgainstBot, Shared, Linked}

// Setup asks for a new room.
type Setup struct {
	Mode Mode `json:"mode"`
	// Side is the creator's, Black if empty.
	Side board.Colour `json:"side"`
	// Bot is the name of one of the lobby's bots. It is looked up, never parsed.
	Bot  string `json:"bot"`
	Name string `json:"name"`
	// SecondName is the other person's on a shared device.
	SecondName string `json:"second_name"`
	// FEN, unless empty, replaces the usual opening.
	FEN string `json:"fen"`
}

// Token is the secret that holds a seat: 128 random bits or more.
type Token string

// minTokenLength is that of 128 bits in base 32.
const minTokenLength = 26

func newToken() Token { return Token(rand.Text()) }

// hash is all that is kept of a token, so a reader of the folder cannot take a seat.
func (t Token) hash() string {
	sum := sha256.Sum256([]byte(t))
	return hex.EncodeToString(sum[:])
}

// seat belongs to a bot, to the holder of a token, or is open.
type seat struct {
	Name      string `json:"name"`
	Bot       bool   `json:"bot,omitempty"`
	TokenHash string `json:"token_sha256,omitempty"`
}

func (s seat) open() bool { return !s.Bot && s.TokenHash == "" }

// anonymous is the name of a person who gives none.
const anonymous = "human"

const maxNameLength = 40

// assignSeats sets the mode and the seats, and returns the creator's token.
func (r *room) assignSeats(setup Setup, bots *botPool) (Token, error) {
	token, own := newToken(), setup.Side.Side()
	r.mode, r.seats[own].TokenHash = setup.Mode, token.hash()
	other := &r.seats[own.Opponent()]
	switch {
	case !slices.Contains(modes, setup.Mode):
		return "", refusal.New(refusal.Invalid, "%.20q is not a mode (accepted: bot, shared, room).", setup.Mode)
	case setup.Mode == AgainstBot && !bots.has(setup.Bot):
		return "", refusal.New(refusal.Invalid, "This server has no bot named %.60q (accepted: %s).", setup.Bot, strings.Join(bots.names, ", "))
	case setup.Mode == AgainstBot:
		*other = seat{Name: setup.Bot, Bot: true}
	}
	if err := r.name(own, setup.Name, bots); err != nil || setup.Mode != Shared {
		return token, err
	}
	other.TokenHash = token.hash()
	return token, r.name(own.Opponent(), setup.SecondName, bots)
}

func (r *room) seatGuest(token Token, name string, bots *botPool) error {
	side := slices.IndexFunc(r.seats[:], seat.open)
	if side < 0 {
		return refusal.New(refusal.Conflict, "Both seats are taken. You can watch.")
	}
	if err := r.name(game.Side(side), name, bots); err != nil {
		return err
	}
	r.seats[side].TokenHash = token.hash()
	return nil
}

// name names a person. Records tell players apart by name alone, so it differs
// from the opponent's and from every bot's.
func (r *room) name(side game.Side, name string, bots *botPool) error {
	name = cmp.Or(strings.Join(strings.Fields(name), " "), anonymous)
	hidden := func(c rune) bool { return unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) }
	switch {
	case utf8.RuneCountInString(name) > maxNameLength:
		return refusal.New(refusal.Invalid, "A name has at most %d characters.", maxNameLength)
	case strings.ContainsFunc(name, hidden):
		return refusal.New(refusal.Invalid, "A name may not hold control characters.")
	case bots.has(name):
		return refusal.New(refusal.Invalid, "%q is the name of a bot. Choose another.", name)
	case name == r.seats[side.Opponent()].Name:
		name += " 2"
	}
	r.seats[side].Name = name
	return nil
}

// held returns the sides that a token holds.
func (r *room) held(token Token) (sides []game.Side) {
	hash := []byte(token.hash())
	for side, s := range r.seats {
		if subtle.ConstantTimeCompare(hash, []byte(s.TokenHash)) == 1 {
			sides = append(sides, game.Side(side))
		}
	}
	return sides
}
