package chaos

import (
	"maps"
	"time"
)

// addHealth puts some members behind load balancers, spoils some images in ways that no boot shows,
// and has boots, launches or targets fail for a while on every image alike.
func (a *author) addHealth() {
	// Most two-hour plots are left to their other troubles.
	if !a.long() && !a.chance(0.35) {
		return
	}
	balanced := a.chance(0.6)
	for _, m := range a.cast {
		if balanced && a.chance(0.7) {
			a.addBalancer(m)
		}
	}
	share := pick(a, 0, 0.15, 0.3)
	if !a.long() {
		share = pick(a, 0, 0.5)
	}
	for _, id := range a.published[mainAlias][1:] {
		if image := a.Images[id].(object); a.chance(share) && image["boot"] == nil {
			maps.Copy(image, a.someFlaw(balanced))
		}
	}
	for range pick(a, 0, 0, 1, 1, 2) {
		a.addSpell(balanced)
	}
}

// addLateService has the service of every image wait until its instance is in service.
func (a *author) addLateService() {
	if a.chance(0.1) {
		for _, image := range a.Images {
			image.(object)["serves_held"] = false
		}
	}
}

func (a *author) someFlaw(balanced bool) object {
	if !balanced {
		return object{"launches": false}
	}
	return pick(a, object{"launches": false}, object{"serves": false}, object{"serves": false}, object{"serves": false},
		object{"serves_for": pick(a, "4m", "12m")}, object{"serves_after": "45s"})
}

// addSpell is short or long against a rollout's boots, so that the last good image is tried both within it and after it.
func (a *author) addSpell(balanced bool) {
	after := a.moment()
	length := a.between(2*time.Minute, pick(a, 10*time.Minute, 40*time.Minute, 40*time.Minute))
	if !a.long() {
		length = min(length, storm-after-time.Second)
	}
	spell := object{"for": seconds(length)}
	switch action := pick(a, "fail_boots", "fail_boots", "fail_launches", "fail_targets"); {
	case action == "fail_launches":
		spell["because"] = pick(a, "no-capacity", "vcpu-quota", "instance-quota", "full-subnet", "denied", "volume-quota", "disabled-key", "disabled-key")
		a.at(after, action, spell)
	case action == "fail_boots" || balanced:
		a.at(after, action, spell)
	}
}

func (a *author) addBalancer(m member) {
	kind, heeds := pick(a, "alb", "alb", "classic", "traffic"), a.chance(0.5)
	if m.traits != nil {
		if a.addTraits(m, kind); heeds {
			a.addTraits(m, "heeds")
		}
		return
	}
	group, key := a.entryOf(m), "target_groups"
	if kind == "classic" {
		key = "load_balancers"
	}
	if group[key] = []string{m.name}; heeds {
		group["health_check"], group["grace"] = "ELB", seconds(grace)
	}
}

// grace covers the slowest boot that is drawn and the checks that follow it, as an owner would set it.
const grace = 7 * time.Minute

// addBalancer attaches a group to a balancer that it shares with the stack's other groups.
func (t traits) addBalancer(resources, group object) {
	kind := "AWS::ElasticLoadBalancingV2::TargetGroup"
	switch {
	case t.has("alb"):
		group["TargetGroupARNs"] = []object{ref("Balancer")}
	case t.has("traffic"):
		group["TrafficSources"] = []object{{"Identifier": ref("Balancer"), "Type": "elbv2"}}
	case t.has("classic"):
		kind, group["LoadBalancerNames"] = "AWS::ElasticLoadBalancing::LoadBalancer", []object{ref("Balancer")}
	default:
		return
	}
	if resources["Balancer"] = (object{"Type": kind}); t.has("heeds") {
		group["HealthCheckType"], group["HealthCheckGracePeriod"] = "ELB", grace.Seconds()
	}
}
