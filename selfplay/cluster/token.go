package cluster

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"alquerque/internal/textfile"
)

// TokenVariable is the environment variable that may hold the token.
const TokenVariable = "ALQUERQUE_NATS_TOKEN"

// environmentToken takes the token out of the environment, so that the engines
// that this process starts do not inherit it.
var environmentToken = sync.OnceValue(func() string {
	defer os.Unsetenv(TokenVariable)
	return strings.TrimSpace(os.Getenv(TokenVariable))
})

// ReadToken returns the token in a file or, if path is empty, in the environment.
func ReadToken(path string) (string, error) {
	const limit = 16 << 10
	if token := environmentToken(); path == "" {
		return token, nil
	}
	text, err := textfile.Read(path, limit)
	if err != nil {
		return "", err
	}
	words := strings.Fields(string(text))
	if len(words) != 1 {
		return "", fmt.Errorf("%s must hold the token and nothing else, but has %d words", path, len(words))
	}
	return words[0], nil
}
