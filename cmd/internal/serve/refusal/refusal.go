// Package refusal holds the errors that the server shows to its visitors. Their
// messages are whole sentences.
package refusal

import (
	"fmt"
	"net/http"
)

// Error is a request that was refused and changed nothing.
type Error struct {
	Status  Kind   `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }

// Kind is the HTTP status of a refusal.
type Kind int

// The kinds of refusal.
const (
	Invalid   Kind = http.StatusBadRequest
	Forbidden Kind = http.StatusForbidden
	Missing   Kind = http.StatusNotFound
	// Conflict is a request that the state of the game does not allow.
	Conflict Kind = http.StatusConflict
	TooLarge Kind = http.StatusRequestEntityTooLarge
	// Busy is a limit that is reached for now.
	Busy Kind = http.StatusServiceUnavailable
)

// New returns a refusal with a formatted message.
func New(kind Kind, format string, args ...any) error {
	return &Error{kind, fmt.Sprintf(format, args...)}
}
