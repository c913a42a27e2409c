package chaos

import (
	"math/rand/v2"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// addDrill gives some plots a coincidence that mishaps drawn one by one seldom make, and that a promise hangs on.
// It has a stream of its own, so that a new drill leaves a seed's other draws as they were.
func (a *author) addDrill() {
	defer func(shared *rand.Rand) { a.rand = shared }(a.rand)
	a.rand = rand.New(rand.NewPCG(a.Seed, 0x6472696c6c))
	if a.chance(0.4) {
		pick(a, a.alarmInBake, a.alarmInBake, a.endedBypass, a.gateDownInRollout, a.blindScaleOut, a.scaledBeforeWindow)(pick(a, a.cast...))
	} else if a.chance(0.06) {
		a.observedScaleOut(pick(a, a.cast...))
	}
}

func (a *author) alarmInBake(m member) {
	for _, rules := range a.Policies {
		rules.(object)["alarms"], rules.(object)["bake"] = []string{"{workload}-5xx"}, "10m"
	}
	fires := firstWindow + a.between(3*time.Minute, 15*time.Minute)
	a.at(fires, "set_alarm", object{"name": m.name + "-5xx", "state": "ALARM"})
	a.at(a.later(fires), "set_alarm", object{"name": m.name + "-5xx", "state": "OK"})
}

func (a *author) endedBypass(m member) {
	a.ask(a.between(time.Minute, 5*time.Minute), "bypass", m.selector(), object{"for": "2h"})
	a.ask(a.between(6*time.Minute, firstWindow+time.Minute), "bypass", pick(a, m.selector(), object{"all": true}), object{"end": true})
}

// gateDownInRollout lasts for longer than an attached hook waits.
func (a *author) gateDownInRollout(member) {
	a.at(firstWindow+a.between(0, 2*time.Minute), "outage", object{"service": "gate", "for": seconds(a.between(20*time.Minute, 40*time.Minute))})
}

func (a *author) blindScaleOut(m member) {
	begins := firstWindow + a.between(30*time.Minute, 40*time.Minute)
	a.at(begins, "outage", object{"service": "ssm", "for": "20m"})
	a.at(begins+time.Minute, "set_capacity", m.target("desired", m.size+1))
}

// observedScaleOut launches under a hook of the owner's, which is the only kind that an observed group has.
func (a *author) observedScaleOut(m member) {
	for _, rules := range a.Policies {
		rules.(object)["mode"] = "observe"
	}
	hook := m.target("name", fleet.HookName)
	hook["timeout"] = "15m"
	a.at(time.Minute, "put_hook", hook)
	a.at(firstWindow+a.between(0, 30*time.Minute), "set_capacity", m.target("desired", m.size+1))
}

func (a *author) scaledBeforeWindow(m member) {
	a.at(a.between(10*time.Second, time.Minute), "set_capacity", m.target("desired", m.size+2))
}
