package selfplay

import (
	"sync"

	"alquerque/selfplay/bot"
)

// Standby holds running engines between calls of [Local.Play]. A bot that has the same
// place and name in the next [Setup], and differs only in the values of its options,
// is sent those and is not started again. So use it only for engines that obey options
// between games, and only among setups with the same log. The zero value is ready.
type Standby struct {
	mutex    sync.Mutex
	referees []*Referee
	closed   bool
}

// Take returns a referee for setup, with those of a waiting one's players that can go on.
func (s *Standby) Take(setup Setup) *Referee {
	if s == nil {
		return NewReferee(setup)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.referees) == 0 {
		return NewReferee(setup)
	}
	r, names := s.referees[0], NewReferee(setup).names
	s.referees = s.referees[1:]
	for key, player := range r.players {
		if setup.Rules != r.setup.Rules || key.bot >= len(names) || names[key.bot] != r.names[key.bot] || !bot.Retune(player, setup.Bots[key.bot]) {
			_ = player.Close() // its games are played
			delete(r.players, key)
		}
	}
	r.setup, r.names = setup, names
	return r
}

// Keep puts a referee by for a later Take. A nil or closed Standby closes it.
func (s *Standby) Keep(r *Referee) {
	if s == nil {
		r.Close()
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		r.Close()
		return
	}
	s.referees = append(s.referees, r)
}

// Close stops the engines.
func (s *Standby) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, r := range s.referees {
		r.Close()
	}
	s.referees, s.closed = nil, true
}
