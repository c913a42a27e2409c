package chaos

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
)

// draw is one topic's additions to a finished plot. It is listed in draws, and lives in a file of its own.
//
// Each has a random stream of its own, so that a new one leaves a seed's other choices as they were.
// It serves both generators: moment, later and someImageID suit the plot in hand, and long says which that is.
type draw struct {
	name string
	add  func(*author)
}

var draws = []draw{
	{"health", (*author).addHealth},
	{"variations", (*author).addVariations},
	{"shapes", (*author).addShapes},
	{"direct", (*author).addDirect},
	{"late service", (*author).addLateService},
	{"stack pace", (*author).addStackPace},
}

func (a *author) addDraws() {
	for _, each := range draws {
		name := fnv.New64a()
		name.Write([]byte(each.name))
		a.rand = rand.New(rand.NewPCG(a.Seed, name.Sum64()))
		each.add(a)
	}
}

func (a *author) long() bool { return a.RunFor > storm }

// someImageID is one that the main alias comes to name.
func (a *author) someImageID() string { return pick(a, a.published[mainAlias][1:]...) }

// addTraits gives a stack's templates more traits: its first, its nested one, and any that an update brings.
func (a *author) addTraits(m member, more ...string) {
	extend := func(holder object, key string) {
		if file, given := holder[key].(string); given {
			holder[key] = slices.Concat(traitsOf(file), more).file()
		}
	}
	entries := []object{a.entryOf(m)}
	for _, each := range a.steps {
		for _, action := range []string{"update_stack", "create_stack"} {
			if entry, is := each.step[action].(object); is && entry["name"] == m.name {
				entries = append(entries, entry)
			}
		}
	}
	for _, entry := range entries {
		extend(entry, "template")
		if nested, has := entry["nested"].(object); has {
			extend(nested, "child.json")
		}
	}
}
