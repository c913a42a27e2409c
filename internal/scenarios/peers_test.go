package scenarios

import "testing"

func TestNoNodeIsEndedWhileAPeerIsDownForItsOwnReason(t *testing.T) {
	each(t, map[string]quorum{"by amiroll": quorums["three stacks"], "by their stacks": quorums["stacks that roll themselves"]}, func(t *testing.T, q quorum) {
		w := newWorld(t, q.text, prod(q.rules))
		w.publish(newImage)
		w.runTo("00:58")
		w.do("capacity_shortage: {for: 20m}")
		w.do("terminate: {stack: node-c, count: 1}")
		w.runTo("01:15")
		w.wantLosses(1, 0)
		w.runTo("04:00")
		for _, node := range nodes {
			w.wantCurrent(node, newImage)
		}
		most, _ := w.losses()
		want(w, "the most instances missing at once", most, 1)
	})
}

func TestPeersThatStayShortAreToldAndRollOnceTheyAreBack(t *testing.T) {
	w := story(t, quorumOfStacks("rolls-alone"), prod("accept: [downtime]"))
	w.publish(newImage)
	w.runTo("00:40")
	w.do("capacity_shortage: {for: 4h}")
	w.do("terminate: {stack: node-b, count: 1}")
	w.do("terminate: {stack: node-c, count: 1}")
	w.runTo("03:00")
	for node, peer := range map[string]string{"node-a": "node-b", "node-b": "node-c", "node-c": "node-b"} {
		w.wantPhase(node, blocked, "one-at-a-time", peer, "Bring it back to strength")
		w.firstTold(node, "blocked")
	}
	w.wantLosses(2, 0)
	w.runTo("15:00")
	for _, node := range nodes {
		w.wantCurrent(node, newImage)
	}
}

func TestARolloutWaitsForAPeerThatGoesDownAndUndoingDoesNot(t *testing.T) {
	w := story(t, "stacks: {web: {template: plain, parameters: {Size: '6'}}, zoo: {template: plain}}", prod(terminateFirst+", order: [web, zoo], alarms: ['{workload}-lag']"))
	w.publish(newImage)
	w.runTo("00:59")
	w.runUntil("the first node to be ended", func() bool { _, ended := w.losses(); return len(ended) == 1 })
	w.do("suspend: {stack: zoo, processes: [Launch]}")
	w.do("terminate: {stack: zoo, count: 1}")
	w.runTo("01:40")
	want(w, "the code", w.status("web").Code, "one-at-a-time")
	_, ended := w.losses()
	if len(ended) > 3 {
		t.Errorf("amiroll went on to end %v", ended)
	}
	w.do("set_alarm: {name: web-lag, state: ALARM}")
	w.runTo("02:15")
	w.wantRolledBack("web", "web-lag")
}
