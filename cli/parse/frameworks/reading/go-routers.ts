import type { Dialect } from './routers';

/** gin, chi and net/http, which share their form with Echo, Fiber and gorilla/mux. */
export const GO_ROUTERS: Dialect = {
  makers: /^(gin\.(Default|New)|(echo|fiber)\.New|(chi|mux)\.New(Router|Mux)|http\.NewServeMux)$/,
  groups: /^(Group|PathPrefix)$/,
  chains: /^(Use|With|Subrouter)$/,
  nests: /^(Route|Group)$/,
  parameters:
    /\b(gin\.(RouterGroup|Engine|IRoute)|chi\.(Router|Mux)|mux\.Router|ServeMux|echo\.(Group|Echo)|fiber\.(Router|App))/,
};
