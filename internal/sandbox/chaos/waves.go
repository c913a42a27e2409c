package chaos

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// provedAlias is where an earlier wave publishes what it has proved.
const provedAlias = "/proved/web"

// wave is a policy of a long plot, whose window opens at one hour, in UTC, on some days of each week.
type wave struct {
	members []member
	rules   object
	days    []time.Weekday
	hour    int
}

func (w wave) opensAfter(after time.Duration) time.Duration {
	opens := start.Add(after).Truncate(day).Add(time.Duration(w.hour) * time.Hour)
	for !slices.Contains(w.days, opens.Weekday()) || opens.Sub(start) < after {
		opens = opens.Add(day)
	}
	return opens.Sub(start)
}

func (w wave) windows(length string) []object {
	var days []string
	for _, each := range w.days {
		days = append(days, strings.ToUpper(each.String()[:3]))
	}
	return []object{{"cron": fmt.Sprintf("0 %d ? * %s *", w.hour, strings.Join(days, ",")), "duration": length}}
}

func (a *author) addWaves() {
	pick(a, a.oneWave, a.oneWave, a.crowdedWave, a.twoWaves, a.twoWaves, a.joinedWaves, a.publishedWaves)()
}

func (a *author) oneWave() {
	names := []string{"web", "api", "jobs"}[:pick(a, 1, 1, 2, 3)]
	if rules := a.addWave("prod", names...).rules; len(names) > 1 {
		a.maybe(0.4, rules, "order", names)
	}
}

// crowdedWave has windows that are too short for all of its workloads.
func (a *author) crowdedWave() {
	w := a.addWave("prod", "api", "cache", "jobs", "mail", "web")
	w.rules["max_parallel"], w.rules["windows"] = 1, w.windows(pick(a, "10m", "20m"))
}

func (a *author) twoWaves() {
	a.addWave("stg", "stg")
	a.addWave("prod", []string{"web", "api"}[:pick(a, 1, 1, 2)]...).rules["after"] = []string{"stg"}
}

func (a *author) joinedWaves() {
	a.addWave("dev", "dev")
	qa := a.addWave("qa", "qa")
	a.maybe(0.25, qa.rules, "after", []string{"dev"})
	a.addWave("prod", "web").rules["after"] = []string{"dev", "qa"}
}

// publishedWaves plays two accounts in one: production follows what staging publishes.
func (a *author) publishedWaves() {
	a.addWave("stg", "stg").rules["publish_to"] = provedAlias
	a.Parameters[provedAlias] = firstImage
	m := member{name: "web", traits: traits{"ssm"}, size: pick(a, 1, 2)}
	a.addStack(m)
	a.entryOf(m)["parameters"].(object)["Image"] = provedAlias
	a.cast = append(a.cast, m)
	a.addRules("prod", []member{m})
}

func (a *author) addWave(name string, members ...string) wave {
	for _, each := range members {
		m := member{name: each, size: pick(a, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3)}
		if a.chance(0.25) {
			a.addGroup(m)
		} else {
			if m.traits = a.chooseTraits(); a.chance(0.5) {
				m.traits = traits{"ssm"}
			}
			a.addStack(m)
		}
		a.cast = append(a.cast, m)
	}
	return a.addRules(name, a.cast[len(a.cast)-len(members):])
}

func (a *author) addRules(name string, members []member) wave {
	w := wave{members: members, hour: a.rand.IntN(24), rules: object{"gate": object{"timeout": "8m", "reach_timeout": "4m"}}}
	first := time.Weekday(a.rand.IntN(4))
	w.days = pick(a, []time.Weekday{first}, []time.Weekday{first, first + 3}, []time.Weekday{first, first + 3}, []time.Weekday{0, 1, 2, 3, 4, 5, 6})
	w.rules["windows"] = w.windows(pick(a, "15m", "30m", "1h", "1h", "2h"))
	a.addSelection(w.rules, members)
	a.maybe(0.5, w.rules, "bake", "0s", "2h", "1d", "2d")
	a.maybe(0.3, w.rules, "min_image_age", "12h", "2d", "2d", "7d")
	a.maybe(0.4, w.rules, "deadline", "12h", "3d", "7d", "30d")
	a.maybe(0.3, w.rules, "alarms", []string{"{workload}-5xx"})
	a.maybe(0.15, w.rules, "max_parallel", 1)
	a.maybe(0.1, w.rules, "on_window_close", "stop")
	a.maybe(0.1, w.rules["gate"].(object), "hold", "never")
	if a.chance(0.15) {
		from := start.Add(a.between(2*day, shortestRun))
		w.rules["freezes"] = []object{{"from": from.Format(time.DateOnly), "until": from.Add(a.between(day, 10*day)).Format(time.DateOnly)}}
	}
	a.Policies[name], a.waves = w.rules, append(a.waves, w)
	return w
}
