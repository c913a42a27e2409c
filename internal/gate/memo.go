package gate

import (
	"maps"
	"time"
)

// memoSize is how many entries a memo holds before it drops those that are too old.
const memoSize = 500

// memo remembers what was read, by key, for a short time.
type memo[T any] map[string]remembered[T]

type remembered[T any] struct {
	value T
	at    time.Time
}

func (m *memo[T]) get(key string, now time.Time, age time.Duration, read func() (T, error)) (T, error) {
	if entry, found := (*m)[key]; found && now.Sub(entry.at) < age {
		return entry.value, nil
	}
	value, err := read()
	if err != nil {
		return value, err
	}
	m.put(key, value, now, age)
	return value, nil
}

func (m *memo[T]) put(key string, value T, now time.Time, age time.Duration) {
	if *m == nil {
		*m = memo[T]{}
	}
	if len(*m) >= memoSize {
		maps.DeleteFunc(*m, func(_ string, entry remembered[T]) bool { return now.Sub(entry.at) >= age })
	}
	(*m)[key] = remembered[T]{value, now}
}
