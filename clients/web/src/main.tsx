import "./ui/theme.css";
import { render } from "preact";
import { Desk } from "./desk/Desk";

render(<Desk />, document.body);
