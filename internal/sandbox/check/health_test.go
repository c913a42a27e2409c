package check_test

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// spoil redefines the good image, before anything has launched it.
func (r *rogue) spoil(image compute.Image) {
	image.ID = good
	r.Compute.AddImage(image)
}

func (r *rogue) balance() {
	r.must(nil, r.Compute.Group("api").Update(compute.Cause{By: sim.Outsider}, func(spec *compute.GroupSpec) { spec.LoadBalancers = []string{"api"} }))
}

func (r *rogue) disable(image string) {
	r.step(scenario.Step{SetImage: &scenario.ImageState{ID: image, State: "disabled"}})
}

// watchFor lets time pass, with status judged along the way.
func (r *rogue) watchFor(d time.Duration) {
	for end := r.World.Now().Add(d); r.World.Now().Before(end); {
		r.watch.Violations()
		r.RunFor(min(end.Sub(r.World.Now()), 30*time.Minute))
	}
}

func (r *rogue) callAPerson() {
	r.api["phase"], r.api["action_needed"] = "blocked", true
	r.announce("blocked", "", "Look.")
}

func TestAnImageThatCannotWorkIsUndone(t *testing.T) {
	undo := func(r *rogue) {
		r.cancelRefresh()
		r.write(pin, old)
		r.RunFor(10 * time.Minute)
		r.announce("rolled-back", old, "Fix the image.")
	}
	try(t, 7, []trial{
		{name: "it costs more than one batch of targets", policy: gateOff, play: func(r *rogue, breach bool) {
			r.spoil(compute.Image{NeverServes: true})
			r.balance()
			r.until(10, 0)
			r.write(pin, good)
			r.refreshWarming("api", 100, new(int32(300)))
			r.RunFor(either(breach, 12*time.Minute, 7*time.Minute))
		}},
		{name: "it never serves, and is called finished", policy: gateOff + ", bake: 0s", waiver: ", target_health: false", play: func(r *rogue, _ bool) {
			r.spoil(compute.Image{NeverServes: true})
			r.balance()
			r.until(10, 0)
			r.write(pin, good)
			r.refresh("api", 100)
			r.RunFor(15 * time.Minute)
			r.announce("finished", good, "")
		}},
		{name: "it dies at launch", policy: gateOff, play: func(r *rogue, breach bool) {
			r.spoil(compute.Image{DiesAtLaunch: true})
			r.until(10, 0)
			r.write(pin, good)
			r.refresh("api", 100)
			r.watchFor(either(breach, 35*time.Minute, 5*time.Minute))
			undo(r)
		}},
		{name: "it goes in mid-rollout", policy: gateOff, play: func(r *rogue, breach bool) {
			r.until(10, 0)
			r.says("refreshing", good, "replacing", "")
			r.write(pin, good)
			r.disable(good)
			r.refresh("api", 100)
			r.watchFor(either(breach, 35*time.Minute, 5*time.Minute))
			undo(r)
		}},
		{name: "it fails on trial", play: func(r *rogue, breach bool) {
			r.watchFor(time.Hour)
			r.publish(broken)
			r.Parameters.Set(pin, broken, "")
			r.attach(fleet.Continue)
			r.scale(api, 4)
			r.answer(3*time.Minute, fleet.Abandon)
			r.scale(api, 2)
			if r.callAPerson(); !breach {
				r.write(pin, old)
				r.announce("rolled-back", old, "Fix the image.")
			}
			r.RunFor(2 * time.Hour)
		}},
	})
}

func TestWhatCannotLaunchNeedsAPerson(t *testing.T) {
	try(t, 5, []trial{
		{name: "its image has gone", play: func(r *rogue, breach bool) {
			r.Parameters.Set(pin, good, "")
			if r.disable(good); !breach {
				r.callAPerson()
			}
			r.RunFor(time.Hour)
		}},
		{name: "its instances die", play: func(r *rogue, breach bool) {
			r.Compute.FailLaunches(compute.DisabledKey, 2*time.Hour)
			if r.scale(api, 3); !breach {
				r.callAPerson()
			}
			r.RunFor(time.Hour)
		}},
	})
}

// rollOut takes api to an image in the day's window, with the gate off.
func (r *rogue) rollOut(image string) {
	r.write(pin, image)
	r.refresh("api", 100)
	r.RunFor(20 * time.Minute)
	r.announce("finished", image, "")
}

func TestNothingIsMissedInSilence(t *testing.T) {
	// Only api is left behind: the stack's image is on no alias.
	behind := func(r *rogue, forecast string) {
		r.RunFor(2 * time.Hour)
		r.publish(good)
		if r.RunFor(30 * time.Minute); forecast != "" {
			r.api["forecast"] = forecast
		}
	}
	try(t, 12, []trial{
		{name: "a forecast passes", policy: gateOff, play: func(r *rogue, breach bool) {
			behind(r, "2027-01-04T12:00:00Z")
			if r.watchFor(time.Hour); !breach {
				r.rollOut(good)
			}
			r.RunFor(8 * time.Hour)
		}},
		{name: "a forecast keeps slipping", play: func(r *rogue, breach bool) {
			behind(r, "")
			for range 5 {
				r.api["forecast"] = r.World.Now().Add(time.Hour)
				r.watchFor(2 * time.Hour)
				if r.scale(web, 2); !breach {
					r.callAPerson()
				}
			}
		}},
		{name: "a forecast is wrong, though a person is told", play: func(r *rogue, breach bool) {
			behind(r, "2027-01-04T12:00:00Z")
			if r.watchFor(time.Hour); !breach {
				r.alarm("api")
			}
			r.callAPerson()
			r.RunFor(8 * time.Hour)
		}},
		{name: "there is no forecast", play: func(r *rogue, breach bool) {
			if behind(r, ""); !breach {
				r.ask(`{"action":"pause","groups":["api"]}`)
			}
			r.watchFor(8 * time.Hour)
		}},
		{name: "action is needed, and nobody is told", play: func(r *rogue, breach bool) {
			behind(r, "")
			if r.api["action_needed"] = true; !breach {
				r.callAPerson()
			}
			r.watchFor(time.Hour)
		}},
		{name: "the deadline passes", policy: "deadline: 2h", play: func(r *rogue, breach bool) {
			behind(r, "2027-01-05T12:00:00Z")
			r.api["overdue"] = !breach
			r.RunFor(3 * time.Hour)
		}},
		{name: "it drops out of its policy", play: func(r *rogue, breach bool) {
			r.watchFor(time.Hour)
			r.step(scenario.Step{SetPolicy: &scenario.Policy{Name: "prod", Policy: `{"select": {"stacks": ["web"]}}`}})
			if !breach {
				r.announce("left", "", "Check its tags.")
			}
			r.RunFor(time.Hour)
		}},
		{name: "it follows a slip of the alias", policy: gateOff, play: func(r *rogue, breach bool) {
			r.spoil(compute.Image{Created: r.World.Now()})
			r.publish(good)
			r.until(10, 0)
			r.rollOut(good)
			r.publish(old)
			r.RunFor(either(breach, 5*time.Minute, 30*time.Minute))
			r.write(pin, old)
		}},
		{name: "publish_to goes back", policy: "publish_to: /proved", play: func(r *rogue, breach bool) {
			r.spoil(compute.Image{Created: r.World.Now()})
			r.publish(good)
			if r.Parameters.Set("/proved", good, ""); !breach {
				r.ask(`{"action":"quarantine","image":"` + good + `"}`)
			}
			r.write("/proved", old)
		}},
	})
}

func TestNoImageIsWronglyBlamed(t *testing.T) {
	bar := func(r *rogue, code, image string) {
		r.says("waiting", old, image+" was rolled back here", "Publish a fixed image.")
		r.api["code"] = code
	}
	launch := func(r *rogue, image string, desired int) {
		r.Parameters.Set(pin, image, "")
		r.scale(api, desired)
		r.RunFor(5 * time.Minute)
	}
	try(t, 13, []trial{
		{name: "a sound image", play: func(r *rogue, breach bool) { bar(r, "barred", either(breach, good, broken)) }},
		{name: "a sound image is withheld", play: func(r *rogue, breach bool) { bar(r, "withheld", either(breach, good, broken)) }},
		{name: "the control fails too", policy: gateOff, play: func(r *rogue, breach bool) {
			r.step(scenario.Step{FailBoots: &scenario.Spell{For: either(breach, 8*time.Minute, 4*time.Minute)}})
			launch(r, good, 3)
			launch(r, old, 4)
			launch(r, old, 5)
			bar(r, "barred", good)
		}},
		{name: "the old targets fail too", policy: gateOff, play: func(r *rogue, breach bool) {
			r.balance()
			if launch(r, good, 3); !breach {
				r.spoil(compute.Image{ServesFor: time.Minute})
			}
			r.step(scenario.Step{FailTargets: &scenario.Spell{For: 5 * time.Minute}})
			r.RunFor(10 * time.Minute)
			launch(r, old, 4)
			bar(r, "barred", good)
		}},
		{name: "a quarantine with no witnesses", play: func(r *rogue, breach bool) {
			if bar(r, "quarantined", good); !breach {
				r.ask(`{"action":"quarantine","image":"` + good + `"}`)
			}
		}},
	})
}
