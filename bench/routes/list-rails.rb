# Prints the routes of config/routes.rb as Action Dispatch draws them. It needs the actionpack gem, and no database.
require "action_controller"
require "ostruct"

module Rails
  def self.application
    @application ||= OpenStruct.new(routes: ActionDispatch::Routing::RouteSet.new, config: OpenStruct.new)
  end
end

# The engine that lobsters mounts. Its own routes are not in the repo.
module MissionControl
  module Jobs
    Engine = ->(_env) {}
  end
end

load "config/routes.rb"
lines = Rails.application.routes.routes.flat_map do |route|
  path = route.path.spec.to_s.delete_suffix("(.:format)")
  (route.verb.empty? ? ["ANY"] : route.verb.split("|")).map { |verb| "#{verb} #{path}" }
end
puts lines.uniq.sort
