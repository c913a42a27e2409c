package chaos

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// moment is mostly just after a window has opened, when a rollout is at its most delicate.
func (a *author) moment() time.Duration {
	if a.long() {
		return a.longMoment()
	}
	opens := firstWindow + pick(a, 0, 0, time.Hour)
	switch a.rand.IntN(5) {
	case 0:
		return opens + a.between(0, 45*time.Second)
	case 1, 2:
		return opens + a.between(0, 6*time.Minute)
	case 3:
		return opens + a.between(0, 25*time.Minute)
	}
	return a.between(time.Minute, storm-10*time.Minute)
}

func (a *author) addImages() {
	a.publish(mainAlias, a.between(time.Minute, firstWindow), a.someImage(0.4))
	if a.chance(0.3) {
		a.publish(mainAlias, firstWindow+a.moment()%(storm-2*firstWindow), a.someImage(0.4))
	}
	dual := slices.ContainsFunc(a.cast, func(m member) bool { return m.traits.has("dual") })
	if dual && a.chance(0.7) {
		a.publish(otherAlias, pick(a, time.Minute, a.moment()), a.someImage(0.4))
	}
	if a.chance(0.1) {
		a.at(a.moment(), "set_parameter", object{"name": mainAlias, "value": firstImage})
	}
	if a.chance(0.1) {
		// A broken service fails on an image that is sound elsewhere.
		a.entryOf(pick(a, a.cast...))["fails_on"] = a.published[mainAlias][1:2]
	}
	// A last good image takes away most excuses for not ending up current.
	if a.chance(0.4) {
		a.publish(mainAlias, storm-time.Minute, object{"boot_time": "40s"})
	}
}

// someImage has a flaw by the given chance.
func (a *author) someImage(flawed float64) object {
	image := object{"boot_time": pick(a, "30s", "40s", "90s", "3m")}
	if a.chance(flawed) {
		maps.Copy(image, pick(a, object{"boot": "fails"}, object{"boot": "fails"}, object{"boot": "fails"}, object{"boot": "hangs"},
			object{"boot": "no-agent"}, object{"boot": "degraded"}, object{"ready": "fails"}, object{"architecture": "arm64"}))
	}
	return image
}

func (a *author) publish(alias string, after time.Duration, image object) {
	earlier := a.published[alias]
	id := imageID(earlier[0], len(earlier))
	image["created"] = start.Add(after - time.Minute).Format(time.RFC3339)
	a.Images[id], a.published[alias] = image, append(earlier, id)
	a.at(after, "set_parameter", object{"name": alias, "value": id})
}

func (a *author) addMishaps() {
	for range pick(a, 0, 1, 1, 2, 2, 3, 4, 6) {
		pick(a, a.request, a.request, a.request, a.disturbGroup, a.disturbGroup, a.disturbGroup,
			a.disturbStack, a.disturbStack, a.disturbAccount, a.disturbAccount, a.changePolicy)(a.moment(), pick(a, a.cast...))
	}
	a.addDrill()
}

// later is when a mishap is fixed, which is always within the storm.
func (a *author) later(after time.Duration) time.Duration {
	return min(after+a.between(20*time.Second, pick(a, 2*time.Minute, 20*time.Minute, time.Hour)), a.RunFor-time.Second)
}

func (a *author) ask(after time.Duration, action string, fields ...object) {
	request := object{"action": action, "reason": "drill"}
	for _, more := range fields {
		maps.Copy(request, more)
	}
	a.at(after, "invoke", request)
}

func (a *author) request(after time.Duration, m member) {
	who, image := pick(a, m.selector(), m.selector(), object{"all": true}), object{"image": pick(a, a.published[mainAlias]...)}
	switch action := pick(a, "refresh", "refresh", "refresh", "rollback", "rollback", "cancel", "pause", "quarantine", "release", "bypass"); action {
	case "refresh":
		a.ask(after, action, who, pick(a, nil, nil, image, object{"force": true}))
	case "pause":
		a.ask(after, action, who)
		a.ask(a.later(after+time.Minute), "resume", who)
	case "quarantine", "release":
		a.ask(after, action, image)
	case "bypass":
		a.ask(after, action, who, object{"for": "10m"})
	default:
		a.ask(after, action, who)
	}
}

func (a *author) disturbGroup(after time.Duration, m member) {
	switch action := pick(a, "set_capacity", "set_capacity", "set_capacity", "terminate", "reboot", "start_refresh", "cancel_refresh",
		"set_protected", "set_standby", "suspend", "put_hook"); action {
	case "set_capacity":
		a.at(after, action, m.target("desired", m.size+pick(a, 1, 2)))
		if a.chance(0.4) {
			a.at(a.later(after), action, m.target("desired", m.size))
		}
	case "terminate", "reboot":
		a.at(after, action, m.target("count", pick(a, 1, 1, 3)))
	case "set_protected", "set_standby":
		a.at(after, action, m.target("count", 1))
		a.at(a.later(after), action, m.target("count", 0))
	case "suspend":
		processes := m.target("processes", []string{pick(a, "Launch", "Terminate", "InstanceRefresh")})
		a.at(after, action, processes)
		a.at(a.later(after), "resume", processes)
	case "put_hook":
		hook := pick(a, object{"name": "register", "answer_after": "30s"}, object{"name": "amiroll-gate", "timeout": "15m"})
		maps.Copy(hook, m.target("", nil))
		a.at(after, action, hook)
	default:
		a.at(after, action, m.target("", nil))
	}
}

func (a *author) disturbStack(after time.Duration, m member) {
	if m.traits == nil {
		a.disturbGroup(after, m)
		return
	}
	note := object{"Note": "edit " + strconv.Itoa(len(a.steps))}
	switch pick(a, "apply", "apply", "apply", "apply", "resize", "retag", "propose", "propose", "fail", "kind", "delete") {
	case "apply":
		if m.traits.has("id") && a.chance(0.4) {
			note["Image"] = pick(a, a.published[mainAlias]...)
		}
		a.at(after, "update_stack", object{"name": m.name, "parameters": note})
	case "resize":
		a.at(after, "update_stack", object{"name": m.name, "parameters": object{"Size": strconv.Itoa(m.size + 1)}})
	case "retag":
		a.at(after, "update_stack", object{"name": m.name, "tags": object{"cost": "shop"}})
	case "propose":
		a.at(after, "create_change_set", object{"stack": m.name, "name": "review-" + strconv.Itoa(len(a.steps)), "parameters": note})
		if a.chance(0.6) {
			a.at(a.later(after), "update_stack", object{"name": m.name, "parameters": note})
		}
	case "fail":
		a.at(after, "fail_rollback", object{"name": m.name})
	case "kind":
		a.at(after, "set_parameter", object{"name": kindKey, "value": "m5.large"})
	default:
		a.at(after, "delete_stack", object{"name": m.name})
	}
}

func (a *author) disturbAccount(after time.Duration, m member) {
	until := a.later(after)
	length := seconds(until - after)
	switch pick(a, "outage", "outage", "outage", "alarm", "alarm", "alarm", "shortage", "deny", "image") {
	case "outage":
		a.at(after, "outage", object{"for": length, "service": pick(a,
			"amiroll", "amiroll", "roller", "gate", "ssm", "ssm", "autoscaling", "cloudformation", "cloudwatch", "dynamodb", "ec2", "events", "sns", "sqs")})
	case "alarm":
		a.at(after, "set_alarm", object{"name": m.name + "-5xx", "state": "ALARM"})
		a.at(until, "set_alarm", object{"name": m.name + "-5xx", "state": "OK"})
	case "shortage":
		a.at(after, "capacity_shortage", object{"for": length})
	case "deny":
		a.at(after, "deny", object{"for": length, "actions": []string{pick(a,
			"ssm:SendCommand", "ssm:PutParameter", "ssm:GetParameters", "ec2:RunInstances", "ec2:CreateLaunchTemplateVersion",
			"autoscaling:StartInstanceRefresh", "autoscaling:CancelInstanceRefresh", "autoscaling:PutLifecycleHook",
			"autoscaling:CompleteLifecycleAction", "cloudformation:ExecuteChangeSet", "cloudformation:DeleteChangeSet", "cloudformation:Describe*")}})
	default:
		id := pick(a, a.published[mainAlias]...)
		a.at(after, "set_image", object{"id": id, "state": "disabled"})
		a.at(until, "set_image", object{"id": id, "state": "available"})
	}
}

func (a *author) changePolicy(after time.Duration, _ member) {
	name := pick(a, slices.Sorted(maps.Keys(a.Policies))...)
	original := a.Policies[name].(object)
	if a.chance(0.4) {
		a.at(after, "remove_policy", object{"name": name})
	} else {
		changed := maps.Clone(original)
		maps.Copy(changed, pick(a, object{"mode": "observe"}, object{"windows": []object{}}, object{"gate": object{"mode": "off"}}))
		a.at(after, "set_policy", object{"name": name, "policy": changed})
	}
	if a.chance(0.7) {
		a.at(a.later(after), "set_policy", object{"name": name, "policy": original})
	}
}
