// Package turn is what the test and a released function's host say to each other. It is built into both.
package turn

import "time"

// Message is one turn. From a host come started, call, sleep and result.
type Message struct {
	Kind      string
	Now       time.Time
	Body      []byte
	Sleep     time.Duration
	Error     string
	RequestID string
	ARN       string
}
