package scenarios

import (
	"fmt"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// readsInARollout counts the items that an event, and a poll of a request, read while one workload rolls and the others queue.
func readsInARollout(t *testing.T, workloads int) (event, poll int) {
	names := make([]string, workloads)
	for i := range names {
		names[i] = fmt.Sprintf("s%02d", i)
	}
	w := newWorld(t, several(names...), prod("max_parallel: 2, gate: {mode: 'off'}, refresh: {warmup: 10m}"))
	w.publish(newImage)
	w.runTo("00:59")
	w.order("action: refresh, stacks: [s00], id: mine")
	w.runTo("01:04")
	w.RunFor(30 * time.Second)
	itemsRead := func(do func()) int {
		before := w.Table.Usage.ItemsRead
		do()
		return w.Table.Usage.ItemsRead - before
	}
	event = itemsRead(func() {
		_, err := w.Invoke("roller", fmt.Appendf(nil, `{"detail": {"stack-id": %q}}`, sim.ARN("cloudformation", "stack/s00/1")))
		want(w, "the event's error", err, nil)
	})
	var brief api.Status
	poll = itemsRead(func() { brief = ask[api.Status](w, "{action: status, id: mine, brief: true}") })
	whole := ask[api.Status](w, "{action: status, id: mine}")
	want(w, "the request's progress", string(w.encode(brief.Request)), string(w.encode(whole.Request)))
	want(w, "its workload's phase", brief.Workloads[0].Phase, refreshing)
	whole.Workloads[0].Forecast = nil
	want(w, "its workloads", string(w.encode(brief.Workloads)), string(w.encode(whole.Workloads)))
	return event, poll
}

func TestAnEventAndAPollReadNoMoreOfALargerFleet(t *testing.T) {
	t.Parallel()
	smallEvent, smallPoll := readsInARollout(t, 4)
	if event, poll := readsInARollout(t, 24); event != smallEvent || poll != smallPoll {
		t.Errorf("an event reads %d items, then %d; a poll %d, then %d", smallEvent, event, smallPoll, poll)
	}
}
