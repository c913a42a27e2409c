// Package params plays SSM Parameter Store.
package params

import (
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// ImageType is the data type whose values SSM checks against EC2.
const ImageType = "aws:ec2:image"

const keptVersions = 100

// Store holds the account's parameters, AWS's public ones, and shared ones under their full ARN.
type Store struct {
	// OnChange is called after a parameter is written or deleted.
	OnChange func(name string)
	// ImageExists checks the values of aws:ec2:image parameters.
	ImageExists func(id string) bool

	world      *sim.World
	parameters map[string]*parameter
}

type parameter struct {
	name, dataType string
	kind           types.ParameterType
	advanced       bool
	// versions are oldest first.
	versions []version
}

type version struct {
	number  int64
	value   string
	written time.Time
}

// Written is the journal's fact for a parameter that took a value.
type Written struct{ Principal, Name, Value, Previous string }

func (w Written) String() string { return w.Name + " is set to " + w.Value }

// Deleted is the journal's fact for a parameter that was removed.
type Deleted struct{ Name string }

func (d Deleted) String() string { return d.Name + " is deleted" }

// New returns an empty store.
func New(world *sim.World) *Store {
	return &Store{
		world: world, parameters: map[string]*parameter{},
		OnChange: func(string) {}, ImageExists: func(string) bool { return true },
	}
}

// Set writes a parameter as somebody other than amiroll. An empty dataType keeps the present one, or is text.
func (s *Store) Set(name, value, dataType string) {
	s.write(sim.Outsider, ownName(name), value, dataType, "")
}

// Delete removes a parameter, and reports whether there was one.
func (s *Store) Delete(name string) bool {
	name = ownName(name)
	if s.parameters[name] == nil {
		return false
	}
	delete(s.parameters, name)
	s.world.Note(Deleted{name})
	s.OnChange(name)
	return true
}

// Lookup returns the value of a name, an ARN, or either with ":version".
func (s *Store) Lookup(key string) (string, bool) {
	_, found, _ := s.find(key)
	if found == nil {
		return "", false
	}
	return found.value, true
}

// HoldsImage reports whether a launch template may resolve the key: it is of ImageType, or one of AWS's own.
func (s *Store) HoldsImage(key string) bool {
	owner, _, _ := s.find(key)
	return owner != nil && (owner.dataType == ImageType || strings.HasPrefix(owner.name, "/aws/service/"))
}

// Retype changes the data type of the parameter that a key names, for building an account.
func (s *Store) Retype(key, dataType string) {
	if owner, _, _ := s.find(key); owner != nil {
		owner.dataType = dataType
	}
}

func (s *Store) write(principal, name, value, dataType string, kind types.ParameterType) int64 {
	target := s.parameters[name]
	if target == nil {
		target = &parameter{name: name, dataType: "text", kind: types.ParameterTypeString}
		s.parameters[name] = target
	}
	if dataType != "" {
		target.dataType = dataType
	}
	if kind != "" {
		target.kind = kind
	}
	previous := target.latest()
	target.versions = append(target.versions, version{previous.number + 1, value, s.world.Now()})
	target.versions = target.versions[max(len(target.versions)-keptVersions, 0):]
	s.world.Note(Written{principal, name, value, previous.value})
	s.OnChange(name)
	return previous.number + 1
}

func (p *parameter) latest() version {
	if p == nil || len(p.versions) == 0 {
		return version{}
	}
	return p.versions[len(p.versions)-1]
}

// find returns the parameter that a key names, and the version that it selects, where they exist.
func (s *Store) find(key string) (owner *parameter, found *version, selector string) {
	name := key
	if colon := strings.LastIndexByte(key, ':'); colon >= 0 && !strings.HasPrefix(key[colon:], ":parameter/") {
		name, selector = key[:colon], key[colon:]
	}
	if owner = s.parameters[ownName(name)]; owner == nil && name != ownName(name) {
		// An ARN does not show whether the name starts with a slash.
		owner = s.parameters[strings.TrimPrefix(ownName(name), "/")]
	}
	if owner == nil {
		return nil, nil, selector
	}
	if selector == "" {
		return owner, &owner.versions[len(owner.versions)-1], ""
	}
	for i, each := range owner.versions {
		if selector[1:] == strconv.FormatInt(each.number, 10) {
			return owner, &owner.versions[i], selector
		}
	}
	return owner, nil, selector
}

var (
	ownARN    = sim.ARN("ssm", "parameter")
	publicARN = "arn:" + sim.Partition + ":ssm:" + sim.Region + "::parameter"
)

// ownName turns the ARN of a parameter of this account, or of a public one, into its name.
func ownName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, ownARN), publicARN)
}

func (p *parameter) describe(at version, selector string) types.Parameter {
	arn := ownARN + "/" + strings.TrimPrefix(p.name, "/")
	switch {
	case strings.HasPrefix(p.name, "arn:"):
		arn = p.name
	case strings.HasPrefix(p.name, "/aws/service/"):
		arn = publicARN + p.name
	}
	described := types.Parameter{
		ARN: &arn, Name: new(p.name), Type: p.kind, DataType: new(p.dataType),
		Value: &at.value, Version: at.number, LastModifiedDate: &at.written,
	}
	if selector != "" {
		described.Selector = &selector
	}
	return described
}
