package params

import "github.com/aws/aws-sdk-go-v2/service/ssm/types"

// MakeAdvanced moves a parameter that exists to the advanced tier, for building an account.
func (s *Store) MakeAdvanced(name string) { s.parameters[name].advanced = true }

// Shared is the value that other accounts would read. Only an advanced parameter can be shared.
func (s *Store) Shared(name string) (value string, shareable bool) {
	found := s.parameters[name]
	return found.latest().value, found != nil && found.advanced
}

// checkTier takes a write that names no tier for one in the account's default, the standard tier.
func checkTier(tier types.ParameterTier, existing *parameter) error {
	if existing != nil && existing.advanced && (tier == "" || tier == types.ParameterTierStandard) {
		return invalid("This parameter uses the advanced-parameter tier. You can't downgrade a parameter from the advanced-parameter tier to the standard-parameter tier.")
	}
	return nil
}
