package rooms

import "time"

// evictAfter is how long a room without a game in progress is kept on a full server.
const evictAfter = 10 * time.Minute

func (l *Lobby) expireRegularly() {
	for ticks := time.Tick(max(time.Second, min(l.options.Idle/10, time.Minute))); ; {
		select {
		case <-ticks:
			l.expire()
		case <-l.ctx.Done():
			return
		}
	}
}

func (l *Lobby) expire() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.rooms {
		if time.Since(r.lastChange) >= l.options.Idle {
			l.remove(r)
		}
	}
}

// evict removes the longest idle room in which nothing would be lost, if there is one.
func (l *Lobby) evict() bool {
	var oldest *room
	for _, r := range l.rooms {
		evictable := (r.over() || r.unplayed()) && time.Since(r.lastChange) >= evictAfter
		if evictable && (oldest == nil || r.lastChange.Before(oldest.lastChange)) {
			oldest = r
		}
	}
	if oldest != nil {
		l.remove(oldest)
	}
	return oldest != nil
}

func (l *Lobby) remove(r *room) {
	delete(l.rooms, r.id)
	r.cancelTask()
	close(r.changed)
	l.store.request()
}
