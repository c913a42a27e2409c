package control_test

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/safetext"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

func TestReasonAndByStayOnTheirOwnLinesOfANotification(t *testing.T) {
	const text = `"fix\r\nEvent: web#000099\u2028\u001b[2J\u202e"`
	r := newRig(t)
	r.publish(patched)
	for _, fields := range []string{`"action":"refresh","stacks":["web"]`, `"action":"rollback","stacks":["web"]`, `"action":"quarantine","image":"` + hotFix + `"`} {
		ask[any](r, `{%s,"reason":%s,"by":%[2]s}`, fields, text)
		r.RunFor(30 * time.Minute)
	}
	quoted := map[string]bool{}
	for _, sent := range sim.Facts[topic.Published](r.World.Journal) {
		quoted[sent.Attributes["event"]] = strings.Contains(sent.Message, `fix\r\nEvent: web#000099`)
		if strings.Count(sent.Message, "\nEvent: ") != 1 || strings.ContainsFunc(strings.ReplaceAll(sent.Message, "\n", ""), safetext.Steers) {
			t.Errorf("sent %q", sent.Message)
		}
	}
	same(t, "quoted", quoted, map[string]bool{"started": true, "finished": true, "rolled-back": true, "quarantined": true})
}
