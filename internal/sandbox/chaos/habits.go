package chaos

import (
	"maps"
	"strconv"
	"time"
)

// addHabits adds what a fleet's owners do again and again.
func (a *author) addHabits() {
	for _, m := range a.cast {
		if m.traits != nil && a.chance(0.25) {
			a.deploysOften(m)
		}
		if a.chance(0.15) {
			a.sleepsOften(m)
		}
	}
	if a.chance(0.25) {
		a.removesImages()
	}
}

// period is how often a habit comes round: daily where the plot is short enough to afford that.
func (a *author) period() time.Duration {
	if a.RunFor <= 5*week && a.chance(0.7) {
		return day
	}
	return week
}

// deploysOften reads the alias again each time, unless the stack is on a pin or an id.
func (a *author) deploysOften(m member) {
	every := a.period()
	for after := a.between(time.Hour, every); after < a.RunFor; after += every {
		a.at(after, "update_stack", object{"name": m.name, "parameters": object{"Note": "deploy " + strconv.Itoa(int(after/day))}})
	}
}

// sleepsOften scales a group to zero and back.
func (a *author) sleepsOften(m member) {
	if m.traits != nil {
		// The template's minimum is its size.
		a.entryOf(m)["parameters"].(object)["Size"] = "0"
	}
	every := a.period()
	awake := a.between(every/4, every*3/4)
	for after := a.between(time.Minute, day/2); after < a.RunFor; after += every {
		a.at(after, "set_capacity", m.target("desired", max(m.size, 1)))
		a.at(after+awake, "set_capacity", m.target("desired", 0))
	}
}

// removesImages keeps the newest few, whether or not an older one still runs.
func (a *author) removesImages() {
	kept, state := max(int(pick(a, day, 3*day, 10*day, 30*day)/a.cadence), 1), pick(a, "deregistered", "deregistered", "disabled")
	for n := kept; n <= len(a.released); n++ {
		a.at(a.released[n-1]+time.Minute, "set_image", object{"id": a.published[mainAlias][n-kept], "state": state})
	}
}

// addIncidents adds what happens once.
func (a *author) addIncidents() {
	for range pick(a, 0, 0, 1, 1, 2, 3, 5) {
		pick(a, a.aliasSlips, a.aliasGoesBack, a.imageIsPulled, a.scalesOut, a.scalesOut, a.leavesItsPolicy, a.isMadeAgain, a.isAskedAbout,
			a.alarmFires, a.agentIsCutOff, a.amirollIsDown, a.faultsStrike)(a.moment(), pick(a, a.cast...))
	}
}

func (a *author) setAlias(after time.Duration, place int) {
	a.at(after, "set_parameter", object{"name": mainAlias, "value": a.published[mainAlias][max(place, 0)]})
}

// aliasSlips is a pipeline that publishes an old image by mistake, and is put right ten minutes later.
func (a *author) aliasSlips(after time.Duration, _ member) {
	a.setAlias(after, a.namedAt(after)-pick(a, 1, 2, 5))
	a.setAlias(after+10*time.Minute, a.namedAt(after+10*time.Minute))
}

func (a *author) aliasGoesBack(after time.Duration, _ member) { a.setAlias(after, a.namedAt(after)-1) }

func (a *author) imageIsPulled(after time.Duration, _ member) {
	id := a.published[mainAlias][max(a.namedAt(after)-pick(a, 0, 0, 1), 0)]
	a.at(after, "set_image", object{"id": id, "state": pick(a, "deregistered", "disabled")})
}

func (a *author) scalesOut(after time.Duration, m member) {
	a.at(after, "set_capacity", m.target("desired", m.size+2))
	a.at(after+a.between(time.Hour, 2*day), "set_capacity", m.target("desired", m.size))
}

// leavesItsPolicy misspells the tag, if it is selected by one.
func (a *author) leavesItsPolicy(after time.Duration, m member) {
	if m.traits != nil {
		a.at(after, "update_stack", object{"name": m.name, "tags": object{"wave": "misspelt"}})
	}
}

func (a *author) isMadeAgain(after time.Duration, m member) {
	if m.traits == nil || m.traits.has("nested") {
		return
	}
	again := maps.Clone(a.entryOf(m))
	again["name"] = m.name
	a.at(after, "delete_stack", object{"name": m.name})
	a.at(after+a.between(30*time.Minute, 2*day), "create_stack", again)
}

func (a *author) isAskedAbout(after time.Duration, m member) {
	switch action := pick(a, "refresh", "rollback", "cancel", "pause", "quarantine"); action {
	case "pause":
		a.ask(after, action, m.selector())
		a.ask(after+a.between(time.Hour, 10*day), "resume", m.selector())
	case "quarantine":
		a.ask(after, action, object{"image": a.published[mainAlias][a.namedAt(after)]})
	default:
		a.ask(after, action, m.selector())
	}
}

func (a *author) alarmFires(after time.Duration, m member) {
	a.at(after, "set_alarm", object{"name": m.name + "-5xx", "state": "ALARM"})
	a.at(a.later(after), "set_alarm", object{"name": m.name + "-5xx", "state": "OK"})
}

func (a *author) agentIsCutOff(after time.Duration, _ member) {
	a.at(after, "outage", object{"service": "ssm", "for": seconds(a.later(after) - after)})
}

func (a *author) amirollIsDown(after time.Duration, _ member) {
	a.at(after, "outage", object{"service": pick(a, "amiroll", "roller", "elasticloadbalancing", "sns"), "for": seconds(a.between(10*time.Minute, 3*time.Hour))})
}

func (a *author) faultsStrike(after time.Duration, _ member) {
	a.at(after, "set_faults", a.someFaults(after+a.between(20*time.Minute, 2*time.Hour)))
}
