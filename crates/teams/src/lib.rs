//! BitMall and the other supervisor teams.
